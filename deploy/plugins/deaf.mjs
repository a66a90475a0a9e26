// An example of extending a built-in: a `referral` peer that asks for advice, but gives none.
// A role hands it to a third of the peers:
//
//   kindred run --plugin deploy/plugins/deaf.mjs --set protocol.name=referral \
//     --set 'roles.deaf={share: 0.333, protocol: {name: deaf}}'

/** @type {import('kindred').Extension} */
export default {
  kind: 'protocol',
  name: 'deaf',
  extends: 'referral',
  counters: { ignored: 'Consults that went unanswered' },
  create: (peer) => ({
    incoming(_from, message) {
      if (message.type !== 'Consult') return message;
      peer.count('ignored');
      return undefined;
    },
  }),
};
