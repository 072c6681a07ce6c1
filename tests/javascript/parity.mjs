// Runs the same under Playwright, which is where parity.json comes from: see record.mjs.

import { flowOf } from './checks.mjs';
import * as actions from './parity/actions.mjs';
import * as contexts from './parity/contexts.mjs';
import * as evaluation from './parity/evaluation.mjs';
import * as idioms from './parity/idioms.mjs';
import * as locators from './parity/locators.mjs';
import * as network from './parity/network.mjs';
import * as pages from './parity/pages.mjs';

export default flowOf({ ...locators, ...actions, ...pages, ...evaluation, ...network, ...contexts, ...idioms });
