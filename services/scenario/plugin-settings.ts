import { z } from 'zod';
import type { Setting, SettingValue } from '../foundation/setting.js';
import type { Part } from '../protocols/plugin.js';
import { commonProtocolSettings } from './schema.js';

function settingSchema(setting: Setting<SettingValue>): z.ZodType {
  const { default: fallback, description = '', min, max, integer } = setting;
  if (typeof fallback === 'boolean') return z.boolean().default(fallback).describe(description);
  if (typeof fallback === 'string') return z.string().default(fallback).describe(description);
  let number = integer ? z.int() : z.number();
  if (min !== undefined) number = number.min(min);
  if (max !== undefined) number = number.max(max);
  return number.default(fallback).describe(description);
}

export function settingsOf(plugin: Part): Record<string, Setting<SettingValue>> {
  return { ...(plugin.kind === 'protocol' ? commonProtocolSettings : {}), ...plugin.settings };
}

/** The schema of a section such as `protocol`, once its name is known. */
export function sectionSchema(plugin: Part): z.ZodObject {
  const fields = Object.entries(settingsOf(plugin)).map(([key, setting]) => [key, settingSchema(setting)]);
  return z.strictObject({ name: z.literal(plugin.name).default(plugin.name), ...Object.fromEntries(fields) });
}
