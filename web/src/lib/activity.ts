/** A request this soon after the user's input is taken to come from it. */
const CAUSED_WITHIN_MS = 10_000;

let lastInput = Date.now();
let running = 0;

for (const type of ["pointerdown", "pointermove", "keydown", "wheel"])
  globalThis.addEventListener?.(type, noteInput, { capture: true, passive: true });

function noteInput() {
  lastInput = Date.now();
}

/** When the user was last at work. */
export const lastActivity = () => (running > 0 ? Date.now() : lastInput);

/** Whether a request made now is polling, which does not put off the automatic sign-out. */
export const inBackground = () => Date.now() - lastActivity() > CAUSED_WITHIN_MS;

/** Counts the user as active for as long as some work, such as an upload, takes. */
export async function asActivity<T>(work: () => Promise<T>): Promise<T> {
  running++;
  try {
    return await work();
  } finally {
    running--;
    noteInput();
  }
}
