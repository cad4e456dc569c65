/* Tabs, vertical tabs and form feeds are white space. */
int	delivered, attempts;

#	define	TRIES	2
int main(void)
{
	while (!delivered && attempts <TRIES) {
		attempts++;
		// a frame gets through three times in ten
		delivered = coin(0.3);
	}
	return 0;
}

// RUN: --prop 'Pmax delivered'
// VALUE: 51/100
// WHY: two tries at 0.3: 1 - 0.7^2
