/** Runs asynchronous tasks one after the other. */
export class Mutex {
  private last: Promise<unknown> = Promise.resolve();

  run<T>(task: () => Promise<T>): Promise<T> {
    const outcome = this.last.then(task);
    this.last = outcome.catch(() => {});
    return outcome;
  }
}
