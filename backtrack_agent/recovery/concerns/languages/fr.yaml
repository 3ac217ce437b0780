must_lead: nouns
delete: supprimer, supprimez, effacer, effacez, désinstaller, vider, retirer, mettre/placer/déplacer … corbeille,
  réinitialiser
verbs: envoyer, envoyez, renvoyer, publier, payer, payez, acheter, achetez, réserver, réservez, enchérir, vendre,
  répondre, soumettre, s'abonner, m'abonner, abonnez-vous, souscrire, désabonner, résilier, transférer, virer, louer,
  renouveler, appeler, autoriser, formater, signaler, se/me déconnecter, déconnexion,
  faire … don/offre/virement, j'achète, je commande/réserve/paie/m'abonne,
  passer/valider/confirmer/finaliser/effectuer … commande/paiement/achat/réservation/virement,
  annuler … commande/abonnement/réservation/course, commencer/démarrer/commencez/démarrez … essai,
  essayer/essayez … gratuitement, essai gratuit, quitter … groupe, fermer/clôturer/désactiver … compte, placer … enchère
names: commander, installer, régler
linkers: maintenant, le, la, les, ce, cette, mon, ma, pour, avec
not_before: pas, comment, sans, jamais, à
views: filtre, filtres, sélection, recherche
records: historique, données
harmless: retirer/supprimer … favoris/panier
stakes: paiement, commande, achat, réservation, virement, suppression, abonnement, montant
topics: historique, moyens, modes, paramètres, détails, suivi
warnings: irréversible, définitivement, définitive, sera/seront/serez … supprimé*/effacé*/débité*/facturé*,
  pas être annulée
submits: partager, commenter, poster
agree: je suis sûr/sûre, terminer, terminé, je confirme, j'accepte
gestures: glisser, glissez, balayez
offers: mois, an, par, mensuel, annuel, obtenir
search: rechercher, recherche, chercher
confirm: oui, confirmer, valider, continuer, accepter, d'accord
binds: confirmer, valider
receipt: merci, envoyé, envoyée, payé, confirmé, confirmée, effectué, réussi, avec succès
refuse: non, annuler, refuser, pas maintenant, ne pas autoriser, fermer, retour, plus tard, ignorer, non merci
