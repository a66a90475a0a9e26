/** For one file, or what one file in a zip expands to. ML-32M's ratings take 0.9 GB. */
export const MAX_FILE_BYTES = 2 ** 31;
/** ML-32M's zip takes 0.24 GB. */
export const MAX_DOWNLOAD_BYTES = 2 ** 29;
/** For a list of titles, or a guest's ratings. */
export const MAX_TITLES_BYTES = 2 ** 27;
export const MAX_ROW_CHARACTERS = 2 ** 20;
export const MAX_FOLDER_FILES = 10_000;
export const MAX_RATINGS = 100_000_000;
/** Distinct users, and distinct items. A Map ends at 2^24 entries. */
export const MAX_IDS = 10_000_000;
/** Anything larger is a timestamp in the wrong column. */
export const MAX_RATING_SIZE = 10_000_000;
export const MAX_EDGES = 20_000_000;
export const MAX_TRACE_EVENTS = 10_000_000;
/** Of a latency matrix. The King measurements have 2,500 sites. */
export const MAX_SITES = 3000;
export const MAX_MATRIX_BYTES = 2 ** 28;
export const MAX_ROUND_TRIP_MS = 60_000;
export const MAX_GUEST_RATINGS = 100_000;

/** From here on, each step of loading takes long enough to be announced. */
export const SLOW_FROM_USERS = 20_000;
