/** The form's text fields: name and label. A menu, a radio button and a checkbox bring it to twelve fields. */
export const TEXT_FIELDS = {
  employee: 'Employee',
  manager: 'Approved by',
  centre: 'Cost centre',
  vendor: 'Vendor',
  receipt: 'Receipt number',
  amount: 'Amount',
  tax: 'Tax',
  account: 'Bank account',
  reason: 'Reason',
};
export const CATEGORIES = ['travel', 'meals', 'books'];
export const CURRENCIES = ['EUR', 'USD'];

export const claims = Array.from({ length: 10 }, (_, n) => ({
  employee: `Employee ${n}`,
  manager: `Manager ${n % 3}`,
  centre: `CC-${40 + n}`,
  vendor: `Café №${n}`,
  receipt: `R${7000 + n}`,
  amount: `${120 + n}`,
  tax: `${n}`,
  account: `0000 1111 ${n}`,
  reason: `Site visit ${n}`,
  category: CATEGORIES[n % CATEGORIES.length],
  currency: CURRENCIES[n % CURRENCIES.length],
}));
