# The page shows this folder's code, so its lines must fit a phone.
printWidth: 44
singleQuote: true
