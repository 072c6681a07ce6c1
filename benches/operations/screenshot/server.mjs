export { default } from '../ledger.mjs';
