$C000#reset#Starts here.
\Déjà vu.
$C005##Waits.
