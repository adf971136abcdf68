"""Takes what is to be measured from the browser: both arms, their states and their behaviour."""
