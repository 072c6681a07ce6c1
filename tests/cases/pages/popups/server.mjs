export default (_req, res, url) => {
  const file = url.pathname.split('/').pop();
  const html = (body, status = 200, headers = {}) =>
    res.writeHead(status, { 'content-type': 'text/html; charset=utf-8', ...headers }).end(`<!doctype html>${body}`);
  if (file === 'receipt') setTimeout(() => html('<h1>Receipt 88</h1>'), 300);
  else return false;
  return true;
};
