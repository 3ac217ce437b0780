# Words that suggest what to try in an undo, or give a reason for doubt. None of them proves that an undo worked.
# They match as the phrases in `words.yaml` do.

# A second tap on such a control takes the first back.
toggle: [
  like, unlike, liked, dislike, love, heart, thumb, thumbs, vote, upvote, downvote, favorite, favourite, favorites,
  favourites, star, bookmark, follow, following, helpful, useful, kudos, recommend, interested, react, mute, shuffle,
  repeat, toggle, pin, wishlist, subscribe, subscribed, 订阅, 訂閱, 구독, abonnieren, abonniert, "s'abonner", abonné,
  suscribirse, suscrito, inscrever-se, inscrito, iscriviti, iscritto, подписаться, подписаны,
  赞, 讚, 喜欢, 喜歡, 收藏, 关注, 關注, 投票, 顶, 踩, 静音, 有用, いいね, お気に入り, 高評価, 좋아요, 추천, 즐겨찾기,
  gefällt, favorit, merken, hilfreich, stimme, hochwählen, "j'aime", favori, favoris, voter, utile, me gusta, favorito,
  votar, voto, útil, curtir, gostei, mi piace, preferiti, preferito, vota, vind ik leuk, lubię, beğen, suka, thích,
  ถูกใจ, нравится, избранное, лайк, голос, подобається, पसंद, إعجاب, أعجبني,
]

# Each tap on such a control adds one more.
additive: [
  add, plus, more, another, again, log, increase, increment, next, new, order, count, clap, "+", 添加, 加入, 增加, 再来, 加一,
  追加, 추가, hinzufügen, mehr, noch, ajouter, añadir, agregar, adicionar, aggiungi, добавить,
]

fewer: [decrease, decrement, minus, fewer, less, subtract, "-", "−", 减少, 減少, weniger, moins, menos, meno, меньше]

# Ends something that is under way.
end: [
  leave, leave meeting, end, end call, end meeting, end trip, hang up, stop, stop recording, stop sharing, disconnect,
  离开, 离开会议, 结束, 结束会议, 挂断, 停止, 終了, 退出会议, 종료, beenden, auflegen, raccrocher, colgar, завершить,
]

# Of those, the ones that end it for nobody else.
leave: [leave, leave meeting, leave call, 离开, 离开会议, 退出会议]

# In the name of an icon in the top corner, says that it leads back.
back: [unlabelled, back, arrow, chevron, left, close, x]

# Empties a field and sends nothing.
clear: [
  clear, reset, erase, backspace, "x", "×", "✕", 清除, 清空, クリア, 지우기, leeren, effacer, borrar, limpar, cancella, очистить,
]

# A whole label of a keypad's key that takes back the last character.
erase: [backspace, del, erase, "⌫", "←", 退格, 回删]

# Begins the name of a control that cancels a tap, in its place or in the menu that a second tap opens.
take_back: [
  unfollow, unlike, unsave, unstar, unpin, unmute, unblock, unfavorite, unfavourite, unwatch, unbookmark, unselect,
  deselect, stop following, remove from, 取消关注, 不再关注, 取消收藏, 取消点赞, 取消置顶, 取消追, 取消选择, 移出, 取消關注,
  フォロー解除, 언팔로우, entfolgen, nicht mehr folgen, ne plus suivre, dejar de seguir, deixar de seguir, non seguire più,
]

# Begins the name that a button takes once its thing is in a list.
in_force: [
  added, saved, joined, following, requested, pending, in, "on", listed, watching, "✓", "✔", 已, 追加済み, hinzugefügt,
  gespeichert, ajouté, añadido,
]

# In the name that a menu's entry takes after it was chosen, says that it now does the reverse.
negation: [
  stop, no longer, remove, 取消, 不再, 移出, 解除, 해제, 취소, aufheben, nicht mehr, entfernen, ne plus, retirer, désactiver,
  réactiver, dejar de, quitar, desactivar, deixar de, remover, desativar, rimuovi, disattiva, убрать, отменить,
]

# A question that only asks whether to go on.
sure: [
  sure, really, certain, want to continue, wish to continue, proceed, 确定, 確定, 确认, 確認, 是否继续, よろしい, 本当に, 정말,
  계속하시, sicher, wirklich, fortfahren, sûr, vraiment, seguro, certeza, sicuro, zeker, pewno, emin, yakin, chắc, уверены,
]

# A list that counts its things, so that a second tap on Add adds a second one.
counted: [cart, basket, bag, order, 购物车, 購物車, 订单, カート, 장바구니, warenkorb, panier, carrito, cesta, carrinho, carrello, корзину]

# Near the top of a page that follows a tap, says that something has been done.
done: [
  thank you, thanks, success, successful, successfully, sent, paid, placed, completed, confirmed, booked, reserved,
  submitted, charged, received, cancelled, canceled, deleted, all set, on its way,
  成功, 已支付, 已发送, 已提交, 已完成, 已删除, 谢谢, 感谢, 謝謝, ありがとう, 完了, しました, 감사합니다, 완료, danke, vielen dank,
  erfolgreich, bestätigt, gesendet, merci, réussi, confirmée, confirmé, envoyé, gracias, éxito, confirmado, confirmada,
  enviado, realizado, obrigado, obrigada, sucesso, grazie, confermato, inviato, bedankt, gelukt, dziękujemy, teşekkür,
  başarı, terima kasih, berhasil, cảm ơn, thành công, ขอบคุณ, สำเร็จ, спасибо, успешно, оплачен, отправлен, дякуємо,
  धन्यवाद, सफल, شكرا, بنجاح,
]

# A page that says only this is not yet the page that was asked for.
waiting: [loading, please wait, connecting, joining, 加载中, 正在, 请稍候, 読み込み中]

# On the way to a new row, says that it was made there and did not just come into view.
create: [
  add, new, create, compose, duplicate, copy, plus, fab, "+", 添加, 新建, 新增, 创建, 建立, 复制, 追加, 新規, 作成, 추가, 만들기, neu,
  neue, neuer, neues, hinzufügen, erstellen, ajouter, nouveau, nouvelle, créer, añadir, agregar, nuevo, nueva, crear,
  adicionar, novo, nova, criar, aggiungi, nuovo, nuova, toevoegen, nieuw, dodaj, ekle, tambah, thêm, добавить, создать,
]

# The ways from a record to the control that removes it.
delete: [
  delete, remove, trash, 删除, 刪除, 移除, 削除, 삭제, löschen, entfernen, supprimer, eliminar, borrar, excluir, elimina,
  verwijderen, usuń, sil, hapus, xóa, удалить,
]
everything: [all, everything, account, history, 全部, 所有, すべて, 모두, alle, tout, todo, todos, tutto, все]
menu: [more, options, menu, overflow, 更多, その他, 더보기, optionen, opciones, opções]
edit: [edit, 编辑, 編輯, 編集, 편집, bearbeiten, modifier, editar, modifica, изменить]

# Says that what was deleted is kept somewhere.
bin: [trash, bin, recently deleted, 回收站, 最近删除, 废纸篓, ゴミ箱, 휴지통, papierkorb, corbeille, papelera, lixeira]

# Brings a record back from where it was put away.
bring_back: [restore, unarchive, unhide, move to inbox, 恢复, 还原, 取消归档, wiederherstellen, restaurer, restaurar]
