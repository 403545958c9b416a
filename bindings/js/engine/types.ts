// Names for the types that the build generates from the bindings. Ids are indices, and NaN is an absent number.

import type { MainModule } from '../../engine/engine.js';

export type { Job, Model as ModelHandle, RowBuffer, Trainer } from '../../engine/engine.js';

/** `users` are a model's indices, or -1 for visitors. `rows` and `attributes` refer to them by position. */
export type Batch = Parameters<MainModule['recommend']>[1];
export type ListOptions = Parameters<MainModule['recommend']>[3];
export type Arrangement = Parameters<MainModule['trending']>[1];
export type Selection = Parameters<MainModule['similarUsers']>[2];
export type Lists = ReturnType<MainModule['recommend']>;
export type NamedArray = ReturnType<MainModule['save']>[number];
export type Shape = Parameters<MainModule['open']>[1];
/** A number, or a `choice` if that is not empty. */
export type Option = ReturnType<MainModule['trainedOptions']>[number];
