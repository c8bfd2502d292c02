throw new Error('no decoder');
