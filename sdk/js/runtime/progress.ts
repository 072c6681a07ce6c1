// What a spec file tells the host while it runs.

type Note = { json: string; isSent: boolean; heard(): void };

let note: Note | undefined;

/** Gives the host `progress`, and waits until it has acted on that. Nothing else in the script runs meanwhile. */
export function tell(progress: object): Promise<void> {
  return new Promise((heard) => {
    note = { json: JSON.stringify(progress), isSent: false, heard };
  });
}

/** Takes the two turns that a note needs: one gives it, and the next gives null. With no note, it gives undefined. */
export function deliver(): string | null | undefined {
  if (!note) return undefined;
  if (!note.isSent) {
    note.isSent = true;
    return note.json;
  }
  note.heard();
  note = undefined;
  return null;
}
