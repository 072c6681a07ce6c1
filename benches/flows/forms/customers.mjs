/** The form's text fields: name and label. A country and a checkbox bring it to twelve fields. */
export const TEXT_FIELDS = {
  first: 'First name',
  last: 'Last name',
  email: 'Email',
  phone: 'Phone',
  company: 'Company',
  street: 'Street',
  city: 'City',
  region: 'Region',
  postcode: 'Postcode',
  notes: 'Notes',
};
export const COUNTRIES = ['Canada', 'Ghana', 'Japan', 'Norway', 'Peru'];

export const customers = Array.from({ length: 10 }, (_, n) => ({
  first: `First${n}`,
  last: `Last${n}`,
  email: `customer${n}@example.com`,
  phone: `555-010${n}`,
  company: `Company ${n}`,
  street: `${n + 1} Mill Lane`,
  city: `City ${n}`,
  region: `Region ${n}`,
  postcode: `9000${n}`,
  notes: `Leave parcels at door ${n}.`,
  country: COUNTRIES[n % COUNTRIES.length],
}));
