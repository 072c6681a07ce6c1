// The random values of `node:crypto`.

import { Buffer } from '../buffer.ts';
import { crypto as webcrypto } from '../random.ts';
import { refuse } from '../refusal.ts';

const randomBytes = (size: number) => webcrypto.getRandomValues(Buffer.alloc(size));

export const crypto = refuse(
  { ...webcrypto, randomBytes, webcrypto },
  'crypto',
  'createCipheriv createDecipheriv createHash createHmac createSign pbkdf2Sync randomInt scryptSync',
);
