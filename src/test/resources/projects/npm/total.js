exports.total = function (prices) {
  return 0;
};
