const ferries = ['08:15 North Isle', '09:40 Seal Rock', '11:05 Old Harbour'];
const items = ferries.map((textContent) => Object.assign(document.createElement('li'), { textContent }));
document.querySelector('ol').append(...items);
