export { guestProfile, matchGuest } from './guest/match-guest.js';
export { type GuestRating, readGuestRatings } from './guest/read-guest.js';
