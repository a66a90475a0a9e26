/** One setting of a protocol, similarity, predictor or ranker. Its type is that of its default. */
export interface Setting<Value> {
  readonly default: Value;
  /** What it does to behaviour; shown in the JSON Schema. */
  readonly description: string;
  readonly min?: number;
  readonly max?: number;
  readonly integer?: boolean;
}

export type SettingValue = number | boolean | string;

export type SettingsOf<Values> = { readonly [Name in keyof Values]: Setting<Values[Name]> };

/** A section of an experiment that names a built-in or a plug-in, and holds its settings. */
export interface Choice {
  readonly name: string;
  readonly [setting: string]: SettingValue;
}
