import { findNatsServer } from '../../services/backends/pods/launch/local-nats.js';

/** Why there is no nats-server, if there is none. In CI that is a failure; elsewhere the tests that need one are skipped. */
const missing = await findNatsServer().then(
  () => undefined,
  (error) => (process.env.CI ? Promise.reject(error) : error.message),
);

export function needsNats({ skip, task }) {
  if (missing === undefined) return;
  process.stderr.write(`Skipped "${task.name}". ${missing}\n`);
  skip();
}
