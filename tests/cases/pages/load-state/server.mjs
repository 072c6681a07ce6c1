export default (_req, res, url) => {
  const file = url.pathname.split('/').pop();
  if (file === 'one' || file === 'two') setTimeout(() => res.end(file), 250);
  else if (file === 'events') res.writeHead(200, { 'content-type': 'text/event-stream' }).write('data: tick\n\n');
  else return false;
  return true;
};
