// A protocol in which some peers send parcels to peer 0 in their first turn. A search lasts until the last receipt.
export default {
  kind: 'protocol',
  name: 'transfers',
  schema: 'message Parcel { bytes content = 1; } message Receipt {}',
  settings: {
    parcels: { default: 1, description: 'How many' },
    bytes: { default: 10_000, description: 'The size of each' },
    senders: { default: 1, description: 'How many peers send them' },
  },
  hops: () => 1,
  create: (peer, { parcels, bytes, senders }) => ({
    act() {
      if (peer.round > 1 || peer.id === 0 || peer.id > senders) return;
      for (let sent = 0; sent < parcels; sent++) peer.send(0, { type: 'Parcel', content: new Uint8Array(bytes) });
    },
    receive: (from, { type }) => (type === 'Parcel' ? peer.send(from, { type: 'Receipt' }) : peer.countAnswer()),
    held: () => [],
  }),
};
