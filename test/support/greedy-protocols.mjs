const protocol = (name, create) => ({
  kind: 'protocol',
  name,
  schema: 'message Hi {}',
  create: (peer) => ({ act() {}, receive() {}, held: () => [], ...create(peer) }),
});
const hoard = [];

export default [
  protocol('doubling', (peer) => ({
    act: () => peer.send(peer.contacts[0], { type: 'Hi' }),
    receive(from, hi) {
      peer.send(from, hi);
      peer.send(from, hi);
    },
  })),
  // Between rounds, where only Kubernetes sees it happen.
  protocol('hoarding', (peer) => ({
    endRound() {
      if (peer.id === 0) setInterval(() => hoard.push(new Array(2 ** 21).fill(0.5)), 1);
    },
  })),
];
