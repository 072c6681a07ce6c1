SCRIPT := script.js
