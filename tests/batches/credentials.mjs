// Makes a NATS operator, an account with JetStream, and a user, and writes their files into the working folder.
import { generateKeyPairSync, sign } from 'node:crypto';
import { writeFileSync } from 'node:fs';

const BASE32 = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ234567';

/** The text form of an NKey: base 32 of the bytes and their CRC-16. */
function encode(bytes) {
  let crc = 0;
  for (const byte of bytes) {
    crc ^= byte << 8;
    for (let bit = 0; bit < 8; bit++) crc = ((crc << 1) ^ (crc & 0x8000 ? 0x1021 : 0)) & 0xffff;
  }
  const bits = [...bytes, crc & 0xff, crc >> 8].map((byte) => byte.toString(2).padStart(8, '0')).join('');
  return bits.replace(/.{1,5}/g, (group) => BASE32[Number.parseInt(group.padEnd(5, '0'), 2)]);
}

/** `letter` is what its public key starts with: O, A or U. */
function identity(letter) {
  const { privateKey } = generateKeyPairSync('ed25519');
  const { d, x } = privateKey.export({ format: 'jwk' });
  const [kind, seedKind] = [BASE32.indexOf(letter), BASE32.indexOf('S')];
  return {
    privateKey,
    id: encode([kind << 3, ...Buffer.from(x, 'base64url')]),
    seed: encode([(seedKind << 3) | (kind >> 2), (kind & 3) << 6, ...Buffer.from(d, 'base64url')]),
  };
}

function token(issuer, subject, nats) {
  const claims = { iat: 1, iss: issuer.id, sub: subject.id, name: nats.type, nats: { ...nats, version: 2 } };
  const parts = [{ typ: 'JWT', alg: 'ed25519-nkey' }, claims];
  const signed = parts.map((part) => Buffer.from(JSON.stringify(part)).toString('base64url')).join('.');
  return `${signed}.${sign(null, Buffer.from(signed), issuer.privateKey).toString('base64url')}`;
}

const [operator, system, account, user] = ['O', 'A', 'A', 'U'].map(identity);
const unlimited = { subs: -1, data: -1, payload: -1 };
const limits = { ...unlimited, conn: -1, mem_storage: -1, disk_storage: -1, streams: -1, consumer: -1 };
const block = (name, text) => `-----BEGIN ${name}-----\n${text}\n------END ${name}------\n`;

writeFileSync(
  'operator.conf',
  `operator: "${token(operator, operator, { type: 'operator' })}"
system_account: ${system.id}
resolver: MEMORY
resolver_preload: {
  ${system.id}: "${token(operator, system, { type: 'account' })}"
  ${account.id}: "${token(operator, account, { type: 'account', limits })}"
}`,
);
const userToken = token(account, user, { type: 'user', ...unlimited });
writeFileSync('user.creds', `${block('NATS USER JWT', userToken)}\n${block('USER NKEY SEED', user.seed)}`);
writeFileSync('user.nk', `${user.seed}\n`);
writeFileSync('user.pub', user.id);
