fetch('data:,ready').then(async (response) => postMessage(await response.text()));
