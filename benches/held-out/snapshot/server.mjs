import { repeat, sendPage } from '../../harness/html.mjs';

// Ten elements a comment, nested five comments deep.
function comment(n) {
  const replies = n % 5 === 4 ? '' : comment(n + 1);
  return `<article aria-labelledby="by-${n}">
    <header><a id="by-${n}" href="#member-${n % 40}">member${n % 40}</a> <time>${1 + (n % 23)} hours ago</time></header>
    <p>Remark-${n} on the <em>tide tables</em>, which were ${n % 2 ? 'early' : 'late'} again this week.</p>
    <button aria-pressed="false"><span aria-hidden="true">▲</span> Agree</button>
    <form hidden></form>
    <div class="replies">${replies}</div>
  </article>`;
}

export default (_request, response) =>
  sendPage(
    response,
    'Harbour forum',
    `<style>body { font: 15px/1.4 serif } .replies { margin-left: 1.5rem } time::before { content: '· ' }</style>
    <h1>Harbour forum</h1>
    <button id="like" onclick="this.textContent = 'Liked by ' + ++this.value">Liked by 0</button>
    <main>${repeat(100, (thread) => comment(thread * 5))}</main>`,
  );
