import { timingSafeEqual } from 'node:crypto';
import { digestOf } from '../../../foundation/digest.js';

export function bearer(token: string): string {
  return `Bearer ${token}`;
}

export function carriesToken(authorization: unknown, token: string): boolean {
  const [given, expected] = [String(authorization), bearer(token)].map((text) => Buffer.from(digestOf(text)));
  return timingSafeEqual(given, expected);
}
