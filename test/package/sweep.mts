import { type Predictor, sweep } from 'kindred';

const guess = (name: string, rating: number): Predictor => {
  return { kind: 'predictor', name, uses: 'neighbours', predict: (_, items) => items.map(() => rating) };
};
const { status, points } = await sweep(
  { rounds: 2, data: { users: 50 }, sweep: { seeds: 2, vary: { 'predictor.name': ['resnick', 'four'] } } },
  { plugins: [guess('four', 4)] },
);
for (const { label, metrics } of points) console.log(status, label, metrics.mae?.mean);
