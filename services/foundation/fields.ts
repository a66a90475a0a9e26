/** The kinds of value that several sections of an experiment take. */
import { z } from 'zod';

export const MAX_PEERS = 1_000_000;
export const MAX_ROUNDS = 100_000;

export const count = (min: number, max: number): z.ZodInt => z.int().min(min).max(max);
export const round = count(1, MAX_ROUNDS);
export const path = z.string().min(1);
