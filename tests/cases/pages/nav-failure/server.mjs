export default (req, res, url) => {
  const file = url.pathname.split('/').pop();
  const html = (body, status = 200, headers = {}) =>
    res.writeHead(status, { 'content-type': 'text/html; charset=utf-8', ...headers }).end(`<!doctype html>${body}`);
  if (file === 'missing') html('<h1>No such item</h1>', 404);
  else if (file === 'broken') html('<h1>Out of order</h1>', 500);
  else if (file === 'empty') res.writeHead(204).end();
  else if (file === 'reset') req.socket.resetAndDestroy();
  else return false;
  return true;
};
