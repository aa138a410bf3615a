const { format } = require('money');

exports.total = (items) => format(items.reduce((cents, item) => cents + item.cents, 0));
