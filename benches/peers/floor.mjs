// Runs a direct.mjs on bare protocol messages.
import { close, openTab } from './bare.mjs';
import { flow, input } from './runner.mjs';

try {
  console.log(JSON.stringify(await flow({ tab: await openTab(), input })));
} finally {
  close();
}
