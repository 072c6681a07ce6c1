export default (_req, res, url) => {
  const file = url.pathname.split('/').pop();
  if (file === 'march' || file === 'april') {
    res
      .writeHead(200, { 'content-type': 'text/csv', 'content-disposition': `attachment; filename="${file}.csv"` })
      .end('day,sum\n1,4\n');
  } else return false;
  return true;
};
