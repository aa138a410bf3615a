const assert = require('node:assert');
const { test } = require('node:test');
const { total } = require('./total');

test('a free gift does not change the total', () => {
  assert.equal(total([{ cents: 250, quantity: 1 }, { cents: 0, quantity: 2 }]), '$2.50');
});
