export type Ending<T> =
  | { kind: "done"; value: T }
  | { kind: "threw"; error: unknown }
  | { kind: "deadline" }
  | { kind: "cancelled" };

/** Waits for `work` until the time is up or `cancel` fires, and then tells it to stop. */
export async function within<T>(
  milliseconds: number,
  work: (signal: AbortSignal) => T | Promise<T>,
  cancel?: AbortSignal,
): Promise<Ending<T>> {
  if (cancel?.aborted) return { kind: "cancelled" };
  const [stop, start] = [new AbortController(), Date.now()];
  const { promise, resolve } = Promise.withResolvers<Ending<T>>();
  const timer = setTimeout(() => resolve({ kind: "deadline" }), milliseconds);
  cancel?.addEventListener("abort", () => resolve({ kind: "cancelled" }), { signal: stop.signal });
  Promise.resolve(stop.signal)
    .then(work)
    .then(
      // Work that never yields keeps the timer from firing.
      (value) =>
        resolve(Date.now() - start > milliseconds ? { kind: "deadline" } : { kind: "done", value }),
      (error) => resolve({ kind: "threw", error }),
    );
  const ending = await promise;
  clearTimeout(timer);
  stop.abort();
  return ending;
}
