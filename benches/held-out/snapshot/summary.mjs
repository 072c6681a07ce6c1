/** What a snapshot shows, whatever its format. */
export const summary = (snapshot) => [new Set(snapshot.match(/Remark-\d+/g)).size, ...snapshot.match(/Liked by \d+/)];
