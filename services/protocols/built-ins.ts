import { referral } from './gossip/referral.js';
import { vicinity } from './gossip/vicinity.js';
import { gossipMf } from './gossip-mf/gossip-mf.js';
import { pipecf } from './indexed/pipecf.js';
import { superpeer } from './indexed/superpeer.js';
import { community } from './search/community.js';
import { flood } from './search/flood.js';
import { random } from './search/random.js';
import { topk } from './search/topk.js';

export const protocols = {
  flood,
  topk,
  community,
  random,
  vicinity,
  referral,
  'gossip-mf': gossipMf,
  pipecf,
  superpeer,
};
