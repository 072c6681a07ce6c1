export default (req, res, url) => {
  const file = url.pathname.split('/').pop();
  const html = (body, status = 200, headers = {}) =>
    res.writeHead(status, { 'content-type': 'text/html; charset=utf-8', ...headers }).end(`<!doctype html>${body}`);
  if (file === 'door') res.writeHead(301, { location: 'desk' }).end();
  else if (file === 'desk') res.writeHead(302, { location: 'lobby', 'set-cookie': 'pass=7' }).end();
  else if (file === 'lobby')
    html(`<p>${req.headers.cookie === 'pass=7' ? 'pass=7' : 'no pass'}</p><a href="lift">Lift</a>`);
  else if (file === 'lift') html('<meta http-equiv="refresh" content="0;url=./"><h1>Going up</h1>');
  else return false;
  return true;
};
