import { query, show, teaCalled } from './catalogue.js';

const tea = teaCalled(query.get('tea'));
const main = document.querySelector('main');

main.querySelector('h1').textContent = tea.name;
main.querySelector('[name=tea]').value = tea.name;
show(tea, main);
main.hidden = false;
