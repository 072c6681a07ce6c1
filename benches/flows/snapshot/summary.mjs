/** What a snapshot shows, whatever its format. */
export const summary = (snapshot) =>
  `${new Set(snapshot.match(/ORD-\d+/g)).size} orders, ${snapshot.match(/Refreshed \d+ times/)}`;
