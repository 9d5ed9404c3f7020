/** Short enough to follow typing, long enough that a burst of changes is one request. */
const PAUSE_MS = 150;

/**
 * Makes a trigger for `task`, which must not reject. The first call runs it at once; calls made
 * during a run, or the pause after it, cause one more run.
 */
export function coalesce(task: () => Promise<void> | void): () => void {
  let busy = false;
  let wanted = false;
  const drain = async () => {
    busy = true;
    while (wanted) {
      wanted = false;
      await task();
      await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    }
    busy = false;
  };
  return () => {
    wanted = true;
    if (!busy) void drain();
  };
}
