import { expect, test } from '@playwright/test';

test.beforeEach(({ page }) => page.goto('/index.html'));

async function signIn(page, email, password) {
  await page.getByLabel('Email').fill(email);
  await page.getByLabel('Password').fill(password);
  await page.getByRole('button', { name: 'Sign in' }).click();
}

for (let number = 1; number <= 10; number++) {
  const email = `customer${number}@example.com`;

  test(`${email} signs in`, async ({ page }) => {
    await signIn(page, email, 'oolong');
    await expect(page).toHaveURL('/catalog.html');
    await expect(page.getByTestId('user')).toHaveText(email);
  });

  test(`${email} is told what is wrong`, async ({ page }) => {
    await expect(page.getByRole('alert')).toBeHidden();
    await signIn(page, `customer${number}`, 'oolong');
    await expect(page.getByRole('alert')).toHaveText('Enter an email address');
    await signIn(page, email, 'coffee');
    await expect(page.getByRole('alert')).toHaveText('Wrong password');
    await expect(page).toHaveTitle('Sign in');
  });
}
