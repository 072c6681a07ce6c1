export default (_req, res, url) => {
  const file = url.pathname.split('/').pop();
  const html = (body, status = 200, headers = {}) =>
    res.writeHead(status, { 'content-type': 'text/html; charset=utf-8', ...headers }).end(`<!doctype html>${body}`);
  const n = Number(url.searchParams.get('n'));
  if (file === 'page') setTimeout(() => html(`<h1>Page ${n}</h1><a href="page?n=${n + 1}">Next</a>`), 400);
  else return false;
  return true;
};
