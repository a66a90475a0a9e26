/** Aborts on the first Ctrl-C or SIGTERM, so that what is done can be saved. A second one ends the process. */
export function interruption(controller = new AbortController()): AbortSignal {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => controller.abort());
  return controller.signal;
}
