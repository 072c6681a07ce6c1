SCRIPT := script.ts
