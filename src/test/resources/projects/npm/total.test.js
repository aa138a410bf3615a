const assert = require('node:assert/strict');
const { test } = require('node:test');
const { total } = require('./total');

test('has its dependency', () => assert.equal(require('p1/package.json').version, '1.0.0'));
test('adds up the prices', () => assert.equal(total([5, 7]), 12));
