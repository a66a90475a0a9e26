import { messageOf } from '../../foundation/input-error.js';
import { formatCount } from '../../foundation/wording.js';

export interface DownloadLimits {
  /** The longest wait for the answer to begin, or for its next bytes. */
  readonly silenceMs: number;
  readonly totalMs: number;
  readonly maxBytes: number;
}

/** The body at a URL, by way of any proxy that the environment names. It fails with a short cause, such as "HTTP 404". */
export async function download(url: string, { silenceMs, totalMs, maxBytes }: DownloadLimits): Promise<Buffer> {
  const { username, password } = new URL(url);
  if (username || password) throw new Error('a user name or password in the address is not supported');
  const { EnvHttpProxyAgent, fetch } = await import('undici');
  // Most proxies tunnel only to port 443, so a plain HTTP request is handed over whole, as curl does.
  const dispatcher = new EnvHttpProxyAgent({ proxyTunnel: false });
  const controller = new AbortController();
  const abortAfter = (ms: number, cause: string): NodeJS.Timeout =>
    setTimeout(() => controller.abort(new Error(`${cause} ${ms / 1000} s`)), ms);
  const silence = abortAfter(silenceMs, 'nothing arrived for');
  const deadline = abortAfter(totalMs, 'unfinished after');
  const checkSize = (size: number): void => {
    if (size > maxBytes) throw new Error(`larger than the limit of ${formatCount(maxBytes)} bytes`);
  };
  try {
    const response = await fetch(url, { dispatcher, signal: controller.signal });
    if (!response.ok || !response.body) throw new Error(`HTTP ${response.status}`);
    checkSize(Number(response.headers.get('content-length')));
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of response.body) {
      silence.refresh();
      size += chunk.length;
      checkSize(size);
      chunks.push(chunk);
    }
    return Buffer.concat(chunks);
  } catch (error) {
    // fetch says only "fetch failed", and keeps the reason, such as a lapsed certificate, as the cause.
    let cause = error as NodeJS.ErrnoException;
    while (cause.cause instanceof Error) cause = cause.cause;
    throw new Error(messageOf(cause) || cause.code);
  } finally {
    clearTimeout(silence);
    clearTimeout(deadline);
    controller.abort();
    await dispatcher.destroy();
  }
}
