export default (req, _res, url) => {
  const file = url.pathname.split('/').pop();
  if (file === 'primary') req.socket.resetAndDestroy();
  else return false;
  return true;
};
